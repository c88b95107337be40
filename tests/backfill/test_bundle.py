from types import SimpleNamespace

from mutant_killer.core.proposal import Edit, Judgement
from mutant_killer.steps.harvesting.bundle import Bundle
from mutant_killer.steps.proving.prover import Proof, Prover
from support.shop import MUTANT


def test_a_kill_that_does_not_repeat_is_a_miss_and_leaves_the_score(monkeypatch):
    other = MUTANT._replace(id="other")

    def proof(*kills):
        return Proof(Edit("a.test.js", "", "a"), (Judgement("a.test.js", "a", "a", kills),))

    monkeypatch.setattr(Prover, "settle", lambda *_: [proof(MUTANT)])
    subject = SimpleNamespace(path=MUTANT.path, mutants=[MUTANT, other])

    bundle = Bundle(proofs={"rig": {"a.test.js": proof(MUTANT, other)}})
    proposal, misses = bundle.settle([subject], [])

    assert [miss.mutant for miss in misses] == [other]
    assert (proposal.scores[0].after.killed, proposal.scores[0].after.survived) == (1, 1)
