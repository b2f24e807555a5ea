// swift-tools-version: 6.1

import PackageDescription

// A package of its own, so that nothing else needs GTK.
let package: Package = Package(
  name: "Window",
  platforms: [.macOS(.v14)],
  dependencies: [.package(name: "Espalier", path: "../../..")],
  targets: [
    .systemLibrary(name: "CGTK", pkgConfig: "gtk4", providers: [.apt(["libgtk-4-dev"])]),
    .executableTarget(
      name: "Window", dependencies: ["CGTK", .product(name: "EspalierKit", package: "Espalier")]),
  ]
)
