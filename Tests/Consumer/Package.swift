// swift-tools-version: 6.1

import PackageDescription

let libraries: [Target.Dependency] = ["Espalier", "EspalierFormats", "EspalierHTTP"].map {
  .product(name: $0, package: "Espalier")
}

// Scripts/try-package builds this outside the checkout, and gives the repository's URL.
let package = Package(
  name: "Consumer",
  platforms: [.macOS(.v13)],
  dependencies: [.package(url: Context.environment["ESPALIER_URL"] ?? "", from: "1.0.0")],
  targets: [
    .executableTarget(
      name: "Consumer",
      dependencies: libraries + [.product(name: "EspalierReaders", package: "Espalier")]),
    .target(name: "ReleasedAPI", dependencies: libraries),
  ]
)
