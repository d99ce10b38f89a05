"""The rules as data: packs, their examples, and the rulebook. `grammar` compiles and runs them."""
