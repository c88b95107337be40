"""What both actions run. Our image passes `--image`."""

import sys

from mutant_killer.action.main import main

if __name__ == "__main__":
    sys.exit(main(in_image=sys.argv[1:] == ["--image"]))
