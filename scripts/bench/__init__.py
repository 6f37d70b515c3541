"""Side-by-side measurements of hoarfrost, Cycles and OSPRay."""
