"""The bundled strategies: ordinary plug-ins that use only the public API."""
