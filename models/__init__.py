"""The bundled models, installed as beamparse.models."""
