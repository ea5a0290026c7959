// Every op of cf, in the spellings that MLIR accepts.
func.func @branches(%c: i1, %n: i32, %w: i128, %b: i8, %x: f32) {
  cf.assert %c, "holds" {note}
  cf.cond_br %c weights([3, 5]), ^one(%n : i32), ^two {note}
^one(%a: i32):
  cf.switch %n : i32, [
    default: ^two,
    42: ^one(%n : i32),
    -1: ^three(%n, %x : i32, f32),
    0x10: ^two
  ] {note}
^two:
  cf.switch %b : i8, [default: ^one(%n : i32)]
^three(%p: i32, %q: f32):
  cf.switch %b : i8, [default: ^two, -1: ^two, 200: ^two]
^four:
  cf.switch %w : i128, [default: ^two, 5: ^two]
^five:
  cf.switch %c : i1, [default: ^two, 1: ^two, 0: ^two]
^six:
  cf.cond_br %c, ^two, ^one(%n : i32) {branch_weights = array<i32: 1, 2>}
^seven:
  cf.cond_br %c, ^two, ^two
^eight:
  cf.br ^three(%n, %x : i32, f32) {note}
^nine:
  cf.br ^two
}
