"""Making a model: the stages of a build, and the draft folder that they fill."""
