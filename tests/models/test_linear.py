import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from tactful.models.linear import terms, tf_idf


def test_tf_idf_is_scikit_learns():
    texts = ["Why, why now?", "Now it’s late.", "It's never too late, is it?"]
    vectorizer = TfidfVectorizer(analyzer=terms, sublinear_tf=True).fit(texts)
    names = vectorizer.get_feature_names_out()
    for text, row in zip(texts, vectorizer.transform(texts).toarray(), strict=True):
        expected = {name: value for name, value in zip(names, row, strict=True) if value}
        assert tf_idf(text, dict(zip(names, vectorizer.idf_, strict=True))) == pytest.approx(expected)


def test_terms_ignore_case_and_the_kind_of_apostrophe():
    assert terms("It’s OK?") == terms("it's ok?")


def test_a_script_without_spaces_is_read_by_character():
    assert terms("你好") == ["你", "好", "你 好"]
