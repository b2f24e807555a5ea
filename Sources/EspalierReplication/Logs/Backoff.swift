/// The pauses between tries. They double, and are spread out, so that the devices that lost a hub
/// together don't come back together.
package struct Backoff {
  private static let first: Duration = .milliseconds(250)
  private static let longest: Duration = .seconds(30)

  private var ceiling: Duration = first

  package init() {}

  package mutating func next(atLeast floor: Duration?) -> Duration {
    defer { ceiling = min(ceiling * 2, Self.longest) }
    return (floor ?? .zero) + ceiling * Double.random(in: 0.5...1)
  }
}
