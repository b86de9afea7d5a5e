"""The `zermelo` command. It imports only what the arguments call for, so that a GUI gets `readyok` at once."""

import gc
import os
import sys

from engine.errors import BAD_INPUT, InputError

NOT_BUILT = 2


def _speak_uci() -> None:
    # Modules live as long as the process, so the collector need not look at them: neither now, nor during a game.
    gc.disable()
    from engine.uci import serve

    gc.freeze()
    gc.enable()
    serve()


def main() -> None:
    """Speak UCI when there are no arguments; otherwise run a subcommand."""
    try:
        if len(sys.argv) > 1:
            import engine.board  # noqa: F401 (so that an unbuilt core is noticed here, and named in one line)
            from zermelo.cli.main import run

            run()
        else:
            _speak_uci()
    except InputError as error:  # A file that ships is damaged. Commands report all other bad input themselves.
        print(f"{error}; install Zermelo again", file=sys.stderr)
        sys.exit(BAD_INPUT)
    except ModuleNotFoundError as error:
        root = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
        if not os.path.exists(os.path.join(root, *(error.name or "").split(".")) + ".pyx"):
            raise
        print(
            f'Zermelo is not built for this Python: in a virtual environment, run python -m pip install -e "{root}"',
            file=sys.stderr,
        )
        sys.exit(NOT_BUILT)


if __name__ == "__main__":
    main()
