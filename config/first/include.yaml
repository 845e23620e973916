# Spack writes settings to its highest scope, which is this one, unless that defers to another.
# So Spack's own scope comes here again, and writes go where they would without us.
include:
- name: spack
  path: $spack/etc/spack
  prefer_modify: true
