"""The form of Claude's answer. prompt_files/reply.md explains its fields to the model."""

from collections.abc import Sequence

from anthropic import transform_schema
from anthropic.types import JSONOutputFormatParam
from pydantic import BaseModel, ValidationError

from mutant_killer.core.mutant import Mutant
from mutant_killer.core.writing import Answer, Doubt, Draft, Opinion


class NewTest(BaseModel):
    why: str
    container: list[str]
    extends: str
    imports: str
    code: str


class MutantOpinion(BaseModel):
    mutant: int
    explanation: str
    doubt: Doubt


class Reply(BaseModel):
    tests: list[NewTest]
    opinions: list[MutantOpinion]


FORMAT: JSONOutputFormatParam = {"type": "json_schema", "schema": transform_schema(Reply)}


def read_answer(text: str, mutants: Sequence[Mutant]) -> Answer | None:
    """None when the text does not have the form."""
    try:
        reply = Reply.model_validate_json(text)
    except ValidationError:
        return None
    drafts = tuple(
        Draft(
            test.code, test.imports, tuple(test.container), test.extends.strip(), test.why.strip()
        )
        for test in reply.tests
        if test.code.strip()
    )
    opinions = {
        said.mutant: Opinion(mutants[said.mutant - 1], said.doubt, said.explanation.strip())
        for said in reply.opinions
        if 1 <= said.mutant <= len(mutants)
    }
    if not drafts and not opinions:
        return Answer(problem="The model offered no test, and no reason.")
    return Answer(drafts, tuple(opinions.values()))
