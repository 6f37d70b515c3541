{frames: 1-2, objects: [box], render: {size: 8, samples: 1, denoise: false}}
