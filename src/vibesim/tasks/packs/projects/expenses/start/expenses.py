"""A command-line expense tracker."""

import sys


def main(arguments):
    print("Nothing here yet.")


if __name__ == "__main__":
    main(sys.argv[1:])
