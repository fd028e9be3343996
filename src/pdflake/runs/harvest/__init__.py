"""One table out of each of many documents, by a recipe. The bundled recipes are the .toml files here."""
