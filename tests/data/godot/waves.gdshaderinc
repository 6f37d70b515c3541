float waves(float at) {
	return 0.6 + 0.4 * sin(9.0 * at + 25.0 * TIME);
}
