# Included by hoarfrost_effect, where `name` is the effect's and `objects` the target of its sources.
target_link_libraries(effect_${name} INTERFACE hoarfrost_shader_compiler hoarfrost_godot)

foreach(file built_ins.glsl stages.glsl)
    hoarfrost_embed(${objects} ${CMAKE_CURRENT_LIST_DIR}/language/${file})
endforeach()
