import Foundation

// Just enough of SwiftUI's shape for the guide's code to compile and run on Linux. A view is drawn as
// the list of its labels, each with what a tap on it does.

struct Drawn {
  let label: String
  var tap: (@MainActor () -> Void)?
}

@MainActor protocol View {
  associatedtype Body: View
  @ViewBuilder var body: Body { get }
  var drawn: [Drawn] { get }
}

@MainActor protocol Primitive: View {}

extension Primitive {
  var body: Group { Group(drawn: drawn) }
}

extension View {
  var drawn: [Drawn] { body.drawn }

  func opacity(_ value: Double) -> some View { Group(drawn: value == 0 ? [] : drawn) }
  func padding(_ edge: Edge, _ length: CGFloat) -> some View { self }
  func buttonStyle(_ style: Edge) -> some View { self }
  func searchable(text: Binding<String>) -> some View { self }

  func alert(_ title: String, isPresented: Binding<Bool>, @ViewBuilder actions: () -> some View)
    -> some View
  {
    Group(
      drawn: drawn + (isPresented.get() ? [Drawn(label: title) { isPresented.set(false) }] : []))
  }
}

enum Edge { case leading, plain }

struct Group: Primitive {
  let drawn: [Drawn]
}

@MainActor @resultBuilder enum ViewBuilder {
  static func buildBlock(_ views: any View...) -> Group { Group(drawn: views.flatMap { $0.drawn }) }
  static func buildOptional(_ view: Group?) -> Group { view ?? Group(drawn: []) }
}

@MainActor struct Binding<Value> {
  let get: () -> Value
  let set: (Value) -> Void
}

@MainActor @propertyWrapper @dynamicMemberLookup struct Bindable<Model: AnyObject> {
  var wrappedValue: Model
  var projectedValue: Self { self }

  subscript<Value>(dynamicMember path: ReferenceWritableKeyPath<Model, Value>) -> Binding<Value> {
    Binding(get: { wrappedValue[keyPath: path] }, set: { wrappedValue[keyPath: path] = $0 })
  }
}

// swift-format-ignore: AlwaysUseLowerCamelCase
@MainActor func List<Rows: RandomAccessCollection>(
  _ rows: Rows, @ViewBuilder content: (Rows.Element) -> some View
) -> Group where Rows.Element: Identifiable {
  Group(drawn: rows.flatMap { content($0).drawn })
}

struct HStack: Primitive {
  let drawn: [Drawn]
  init(@ViewBuilder content: () -> some View) { drawn = content().drawn }
}

struct Text: Primitive {
  let drawn: [Drawn]
  init(_ text: String) { drawn = [Drawn(label: text)] }
}

struct ProgressView: Primitive {
  let drawn = [Drawn(label: "…")]
}

struct Button: Primitive {
  let drawn: [Drawn]
  init(_ title: String, action: @escaping @MainActor () -> Void) {
    drawn = [Drawn(label: title, tap: action)]
  }
}

struct Toggle: Primitive {
  let drawn: [Drawn]
  init(_ title: String, isOn: Binding<Bool>) {
    drawn = [Drawn(label: (isOn.get() ? "✓" : "") + title) { isOn.set(!isOn.get()) }]
  }
}

enum ScenePhase { case active, inactive, background }

/// As the real one does, it takes what is registered during an undo for the redo.
@MainActor final class UndoManager {
  private var stacks: [[() -> Void]] = [[], []]
  private var isUndoing = false

  func registerUndo<Target: AnyObject>(
    withTarget target: Target, handler: @escaping @MainActor (Target) -> Void
  ) {
    stacks[isUndoing ? 1 : 0].append { handler(target) }
  }

  func undo() {
    isUndoing = true
    stacks[0].popLast()?()
    isUndoing = false
  }

  func redo() { stacks[1].popLast()?() }
}
