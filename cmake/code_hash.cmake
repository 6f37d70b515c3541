# cmake -DROOT=FOLDER -DTOOLS=TEXT -DHEADER=FILE -P code_hash.cmake
# Writes the hash that frames know this build by: of the tools, and of the code wherever the checkout lies.
file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/renderer/*.cpp ${ROOT}/renderer/*.h ${ROOT}/renderer/*.txt
     ${ROOT}/renderer/*.glsl ${ROOT}/renderer/*.yaml)
set(text "${TOOLS}")
foreach(file CMakeLists.txt ${files})
    file(SHA256 ${ROOT}/${file} content)
    string(APPEND text " ${file} ${content}")
endforeach()
string(SHA256 hash "${text}")
file(WRITE ${HEADER} "#define HOARFROST_CODE_HASH \"${hash}\"\n")
