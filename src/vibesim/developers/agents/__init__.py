"""Programs that edit files, as the developer."""
