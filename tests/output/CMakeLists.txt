find_package(GIF REQUIRED)
hoarfrost_tests(output hoarfrost_output GIF::GIF OpenImageIO::OpenImageIO)
