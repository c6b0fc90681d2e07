"""The JSON Schema with which editors check and complete a framework file.

`python -m tactful.frameworks.editor` prints it.
"""

import json
from typing import Any

from tactful.frameworks.schema import Framework


def json_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **Framework.model_json_schema()}


if __name__ == "__main__":
    print(json.dumps(json_schema(), indent=2))
