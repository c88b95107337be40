"""The mutation tools. A new one gets a folder here and a line in ENGINES."""

from mutant_killer.core.engine import Engine
from mutant_killer.engines.mutmut import Mutmut
from mutant_killer.engines.pitest.engine import Pitest
from mutant_killer.engines.strykerjs import StrykerJs
from mutant_killer.engines.strykernet import StrykerNet

ENGINES: dict[str, Engine] = {
    "pitest": Pitest(),
    "strykerjs": StrykerJs(),
    "strykernet": StrykerNet(),
    "mutmut": Mutmut(),
}
