# A projected image of the model, with its own markings.
shader: hologram.gdshader
uniforms: {albedo_texture: {model: color}}
