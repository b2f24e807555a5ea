// The public types of the lower modules are this library's, under its name too.
@_exported import EspalierBase
@_exported import EspalierReplication
