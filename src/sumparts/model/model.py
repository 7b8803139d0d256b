from sumparts.api.model import Model, load

__all__ = ["Model", "load"]
