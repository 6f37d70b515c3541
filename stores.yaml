# What `--for STORE` makes: for each store a list of files, the main one first.
# Stores change their rules, so check before you upload. See docs/store-media.md.
#
#   format         gif, webp, apng, mp4, webm or mov for a movie; png or jpg for a still
#   suffix         added to the output's name
#   width, height  in pixels; one that is left out follows the picture's shape
#   max_size       MB is 1,000,000 bytes
#   max_seconds

itch:
  - {format: gif, width: 630, height: 500, max_size: 3MB}

steam:
  - {format: gif, width: 1170, height: 500, max_size: 5MB, max_seconds: 12}
  - {format: mp4, width: 1170, height: 500, max_seconds: 12}
steam-capsules:
  - {format: png, suffix: -header, width: 920, height: 430}
  - {format: png, suffix: -small, width: 462, height: 174}
  - {format: png, suffix: -main, width: 1232, height: 706}
  - {format: png, suffix: -vertical, width: 748, height: 896}

github:
  - {format: gif, max_size: 10MB}

gumroad:
  - {format: gif, width: 1280, height: 720, max_size: 50MB}
  - {format: png, suffix: -thumbnail, width: 600, height: 600, max_size: 5MB}

unity:
  - {format: mp4, width: 1920, height: 1080}
  - {format: png, suffix: -cover, width: 1950, height: 1300}
  - {format: png, suffix: -card, width: 420, height: 280}
  - {format: png, suffix: -icon, width: 160, height: 160}

fab:
  - {format: mp4, width: 1920, height: 1080}
  - {format: png, width: 1920, height: 1080}
  - {format: jpg, width: 1920, height: 1080, max_size: 3MB}
