"""What `import sumparts` offers: `Model`, and the functions that load, build and fit one."""
