from hypothesis import given
from hypothesis import strategies as st

from tactful.models.embedded.cache import PrefixCache


@given(st.lists(st.lists(st.integers(0, 2), max_size=6), max_size=30))
def test_a_cached_slot_always_holds_its_own_prefix(prompts):
    cache, contents, held = PrefixCache(12), {}, []
    for prompt in prompts:
        path = []
        for length, token in enumerate(prompt, 1):
            if cache.follow(path, token):
                assert contents[path[-1].slot] == prompt[:length]
            else:
                cache.extend(path, token)
                contents[path[-1].slot] = prompt[:length]
        cache.release(held)
        held = path
    assert set(contents) <= set(range(12))
