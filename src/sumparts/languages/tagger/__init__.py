"""The part-of-speech tagger that English uses. Start with `perceptron`."""
