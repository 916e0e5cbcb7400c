"""For each scenario after the schema, prints a line: `ok`, or why it is invalid."""

import json
import sys
import tomllib
from pathlib import Path

from jsonschema import Draft7Validator  # type: ignore[import-untyped, unused-ignore]

schema = json.loads(Path(sys.argv[1]).read_text("utf-8"))
Draft7Validator.check_schema(schema)
for path in sys.argv[2:]:
    scenario = tomllib.loads(Path(path).read_text("utf-8"))
    error = next(Draft7Validator(schema).iter_errors(scenario), None)
    print(f"{error.json_path}: {error.message}" if error else "ok")
