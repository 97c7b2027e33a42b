"""Events that repeat: keeping the next nights made, and changing one or all of them."""
