"""Task formats, named datasets and the packs that ship with vibesim."""
