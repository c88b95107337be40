"""One exchange with Claude about one function's mutants."""

from collections.abc import Callable, Sequence

from anthropic.types import Message, MessageParam

from mutant_killer.core.mutant import Mutant
from mutant_killer.core.writing import Answer, Usage
from mutant_killer.writer.api import Api
from mutant_killer.writer.excerpts import shorten
from mutant_killer.writer.failures import TooLongError
from mutant_killer.writer.prompts import Prompts
from mutant_killer.writer.reply import FORMAT, read_answer
from mutant_killer.writer.tools import DEFINITIONS, Tools

MOST_TOOL_ROUNDS = 8
_MOST_FEEDBACK = 16_000
_TOO_LONG = Answer(problem="The code and the tests are too long for the model.")
_CUT_OFF = (
    "Your reply ran past the length limit and was lost. Think less, and send fewer, shorter tests.",
    "The model's reply was cut off at the length limit, twice.",
)
_MALFORMED = (
    "Your reply did not have the required form and was lost. Send the JSON object alone.",
    "The model's reply did not have the required form, twice.",
)


class ClaudeConversation:
    def __init__(
        self,
        api: Api,
        prompts: Prompts,
        tools: Tools,
        mutants: Sequence[Mutant],
        clean: Callable[[str], str],
    ) -> None:
        self.usage = Usage()
        self._api = api
        self._system = prompts.system
        self._tools = tools
        self._mutants = mutants
        self._clean = clean
        # Only ever appended to: the cache and the thinking blocks' signatures depend on that.
        self._history: list[MessageParam] = [{"role": "user", "content": prompts.task}]

    def ask(self, feedback: str = "") -> Answer:
        if feedback.strip():
            self._say(shorten(self._clean(feedback), _MOST_FEEDBACK))
        elif self._history[-1]["role"] == "assistant":
            self._say("That answer was not accepted. Try another way.")
        try:
            return self._answer()
        except TooLongError:
            return _TOO_LONG

    def _answer(self) -> Answer:
        setbacks = set()
        while True:
            message = self._final_message()
            if message.stop_reason == "refusal":
                category = message.stop_details and message.stop_details.category
                return Answer(problem=f"The model refused{f' ({category})' if category else ''}.")
            if message.stop_reason == "model_context_window_exceeded":
                return _TOO_LONG
            text = "".join(block.text for block in message.content if block.type == "text")
            if message.stop_reason == "end_turn" and (answer := read_answer(text, self._mutants)):
                self._history.append(message.to_param())
                return answer
            # A broken reply stays out of the history, and its tool calls are never run.
            advice, problem = _CUT_OFF if message.stop_reason == "max_tokens" else _MALFORMED
            if problem in setbacks:
                return Answer(problem=problem)
            setbacks.add(problem)
            self._say(advice)

    def _final_message(self) -> Message:
        for _ in range(MOST_TOOL_ROUNDS):
            message = self._send("auto")
            calls = [block for block in message.content if block.type == "tool_use"]
            if message.stop_reason != "tool_use" or not calls:
                return message
            results = self._tools.run(calls)
            self._history += (message.to_param(), {"role": "user", "content": results})
        self._say("That was the last use of the tools. Answer now, with what you know.")
        return self._send("none")

    def _send(self, tool_choice: str) -> Message:
        cached = {"cache_control": {"type": "ephemeral"}}
        request = {
            # One mark for what all conversations share, and one that moves with this one's end.
            "system": [{"type": "text", "text": self._system, **cached}],
            **cached,
            "messages": list(self._history),
            "tools": DEFINITIONS,
            "tool_choice": {"type": tool_choice},
            "output_config": {"format": FORMAT},
        }
        return self._api.send(request, self._spend)

    def _say(self, text: str) -> None:
        self._history.append({"role": "user", "content": text})

    def _spend(self, usage: Usage) -> None:
        self.usage += usage
