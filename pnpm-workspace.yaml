packages:
  - packages/*
  - services/*
  - test

# Both work without their install scripts.
allowBuilds:
  esbuild: false
  protobufjs: false
