"""How the shipped pipeline is built. It uses the library, and is in no wheel."""
