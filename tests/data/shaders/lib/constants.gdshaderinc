const int DISCS = 3;
const float LEVELS[6] = {0.1, 0.9, 0.3, 0.7, 0.5, 0.2};
