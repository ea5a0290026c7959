func.func @f(%a: i32, %b: i32) -> (i32, i32, i32, i32) {
  %z = "t.zero"() : () -> i32
  %nb = "t.neg"(%b) : (i32) -> i32
  %nz = "t.neg"(%z) : (i32) -> i32
  %s0 = "t.add"(%a, %nb) {i = 0} : (i32, i32) -> i32
  %s1 = "t.add"(%s0, %nz) {i = 1} : (i32, i32) -> i32
  %0 = "t.scale"(%s1) {by = 3} : (i32) -> i32
  "t.total_done"(%z) {n = 2, note = "kept"} : (i32) -> ()
  %3 = "t.once"() ({
  ^bb0(%x: i32):
    %y = "t.step"(%x) ({ "t.use"(%x) : (i32) -> () }) : (i32) -> i32
    %w = "t.step"(%y) ({ "t.use"(%y) : (i32) -> () }) : (i32) -> i32
    "t.yield"(%w) : (i32) -> ()
  }) : () -> i32
  return %0, %a, %z, %3 : i32, i32, i32, i32
}
