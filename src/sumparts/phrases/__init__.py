"""Which phrases there are, what their parts are, and where they occur."""
