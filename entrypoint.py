"""What the action's container runs."""

import sys

from mutant_killer.action.main import main

if __name__ == "__main__":
    sys.exit(main())
