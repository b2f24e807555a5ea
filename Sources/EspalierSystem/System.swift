// The platform's C library. Other modules import this, so that only one knows its names.
#if canImport(Glibc)
  @_exported import Glibc
#elseif canImport(Darwin)
  @_exported import Darwin
#endif
