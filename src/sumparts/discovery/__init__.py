"""Finding the idiomatic phrases of a corpus, apart from its names, fragments and boilerplate."""
