"""Check every GraphQL document against Sourcegraph's official schemas: `nox -s schemas -- FOLDER`."""

import argparse
from pathlib import Path

from graphql import NoDeprecatedCustomRule, build_schema, parse, validate

from codeintel.backends.sourcegraph import graphql


def document_for(schema, question):
    document = parse(graphql.request(question, [{}, {}])["query"])
    return document_for(schema, question.older) if question.older and validate(schema, document) else document


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds each version's .graphql files in a folder of their own")
    parser.add_argument("--deprecated", action="store_true", help="also list the deprecated fields that are used")
    given = parser.parse_args()
    versions = sorted(file.parent for file in given.folder.rglob("schema.graphql"))
    if not versions:
        parser.error(f"there is no schema.graphql under {given.folder}")
    questions = {name: each for name, each in vars(graphql).items() if isinstance(each, graphql.Question)}
    problems = 0
    for version in versions:
        # From 8.0 this one, which is only for sourcegraph.com, names types that are in no file.
        files = sorted(file for file in version.glob("*.graphql") if file.name != "dotcom.graphql")
        # The server's own parser allows what the specification does not, such as a field declared twice.
        schema = build_schema("\n".join(file.read_text("utf-8") for file in files), assume_valid=True)
        for name, question in questions.items():
            document = document_for(schema, question)
            errors = dict.fromkeys(error.message for error in validate(schema, document))
            notes = validate(schema, document, [NoDeprecatedCustomRule]) if given.deprecated else ()
            for message in [*errors, *dict.fromkeys(note.message for note in notes)]:
                print(f"{version}: {name}: {message}")
            problems += len(errors)
    print(f"{len(questions)} documents, {len(versions)} versions, {problems} problems")
    return problems > 0


if __name__ == "__main__":
    raise SystemExit(main())
