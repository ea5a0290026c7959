func.func private @add(f32, f32) -> f32
func.func private @negate(f32) -> f32

// Adds two nested tuples leaf by leaf, then negates the inner pair.
func.func @main(%a: tuple<f32, tuple<f32, f32>>, %x: f32, %y: f32) -> (f32, tuple<f32, f32>) {
  %pair = "tuple.make"(%x, %y) : (f32, f32) -> tuple<f32, f32>
  %b = "tuple.make"(%x, %pair) : (f32, tuple<f32, f32>) -> tuple<f32, tuple<f32, f32>>
  %sum = "tuple.tree_map"(%a, %b) <{callee = @add}>
      : (tuple<f32, tuple<f32, f32>>, tuple<f32, tuple<f32, f32>>) -> tuple<f32, tuple<f32, f32>>
  %first = "tuple.get"(%sum) <{index = 0}> : (tuple<f32, tuple<f32, f32>>) -> f32
  %inner = "tuple.get"(%sum) <{index = 1}> : (tuple<f32, tuple<f32, f32>>) -> tuple<f32, f32>
  %negated = "tuple.map"(%inner) <{callee = @negate}> : (tuple<f32, f32>) -> tuple<f32, f32>
  return %first, %negated : f32, tuple<f32, f32>
}
