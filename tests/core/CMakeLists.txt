hoarfrost_tests(core hoarfrost_core rapidcheck)
