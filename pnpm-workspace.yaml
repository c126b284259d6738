packages:
  - packages/*
  - services/*
  - test

# All work without their install scripts. Scarf's would report the install to its makers.
allowBuilds:
  "@scarf/scarf": false
  cpu-features: false
  esbuild: false
  protobufjs: false
  ssh2: false
