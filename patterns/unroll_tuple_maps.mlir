// Unrolls `tuple.map` and `tuple.tree_map` into `tuple.get`, `func.call` and `tuple.make`, and
// collapses a get of a make. One rewrite unrolls one level; the driver takes care of nesting.

pdl.pattern @get_of_make : benefit(1) {
  %elements = operands
  %tuple_type = type
  %make = operation "tuple.make"(%elements : !pdl.range<value>) -> (%tuple_type : !pdl.type)
  %tuple = result 0 of %make
  %index = attribute
  %type = apply_native_constraint "tuple_element"(%tuple_type, %index : !pdl.type, !pdl.attribute) : !pdl.type
  %get = operation "tuple.get"(%tuple : !pdl.value) {"index" = %index} -> (%type : !pdl.type)
  %element = apply_native_constraint "element_at"(%elements, %index : !pdl.range<value>, !pdl.attribute) : !pdl.value
  rewrite %get {
    replace %get with (%element : !pdl.value)
  }
}

pdl_interp.func @matcher(%op: !pdl.operation) {
  pdl_interp.switch_operation_name of %op to ["tuple.map", "tuple.tree_map"](^map, ^map) -> ^done
^map:
  pdl_interp.record_match @rewriters::@unroll_map(%op : !pdl.operation) : benefit(1), loc([%op]) -> ^done
^done:
  pdl_interp.finalize
}

module @rewriters {
  pdl_interp.func @unroll_map(%map: !pdl.operation) {
    %f = pdl_interp.get_attribute "callee" of %map
    %tuples = pdl_interp.get_operands of %map : !pdl.range<value>
    %tuple_types = pdl_interp.get_value_type of %tuples : !pdl.range<type>
    %result = pdl_interp.get_result 0 of %map
    %result_type = pdl_interp.get_value_type of %result : !pdl.type
    %no_values = pdl_interp.create_range : !pdl.range<value>
    %takes, %gives = pdl_interp.apply_constraint "symbol_signature"(%map, %f : !pdl.operation, !pdl.attribute) : !pdl.range<type>, !pdl.range<type> -> ^has_function, ^no_function
  ^has_function:
    %element_types = pdl_interp.apply_constraint "tuple_elements"(%result_type : !pdl.type) : !pdl.range<type> -> ^check_lengths, ^bad_structure

  ^check_lengths:
    %length = pdl_interp.apply_rewrite "length"(%element_types : !pdl.range<type>) : !pdl.attribute
    %all_fit = pdl_interp.create_attribute true
    %lengths_fit = pdl_interp.foreach %type : !pdl.type in %tuple_types iter_args(%so_far = %all_fit : !pdl.attribute) {
      %types = pdl_interp.apply_constraint "tuple_elements"(%type : !pdl.type) : !pdl.range<type> -> ^is_tuple, ^differs
    ^is_tuple:
      %its_length = pdl_interp.apply_rewrite "length"(%types : !pdl.range<type>) : !pdl.attribute
      pdl_interp.are_equal %its_length, %length : !pdl.attribute -> ^fits, ^differs
    ^fits:
      pdl_interp.continue %so_far : !pdl.attribute
    ^differs:
      %false = pdl_interp.create_attribute false
      pdl_interp.continue %false : !pdl.attribute
    } -> ^lengths_checked
  ^lengths_checked:
    pdl_interp.check_attribute %lengths_fit is true -> ^unroll, ^bad_structure

  ^unroll:
    %elements = pdl_interp.foreach %element_type : !pdl.type in %element_types index %i iter_args(%mapped = %no_values : !pdl.range<value>) {
      // Element i of each tuple.
      %arguments = pdl_interp.foreach %tuple : !pdl.value in %tuples iter_args(%got = %no_values : !pdl.range<value>) {
        %tuple_type = pdl_interp.get_value_type of %tuple : !pdl.type
        %type = pdl_interp.apply_rewrite "tuple_element"(%tuple_type, %i : !pdl.type, !pdl.attribute) : !pdl.type
        %get = pdl_interp.create_operation "tuple.get"(%tuple : !pdl.value) {"index" = %i} -> (%type : !pdl.type)
        %argument = pdl_interp.get_result 0 of %get
        %more = pdl_interp.create_range %got, %argument : !pdl.range<value>, !pdl.value
        pdl_interp.continue %more : !pdl.range<value>
      } -> ^choose
    ^choose:
      %argument_types = pdl_interp.get_value_type of %arguments : !pdl.range<type>
      %first_type = pdl_interp.extract 0 of %argument_types : !pdl.type
      pdl_interp.check_operation_name of %map is "tuple.tree_map" -> ^in_tree, ^leaf
    ^in_tree:
      pdl_interp.apply_constraint "is_tuple"(%first_type : !pdl.type) -> ^subtree, ^leaf
    ^subtree:
      %inner = pdl_interp.create_operation "tuple.tree_map"(%arguments : !pdl.range<value>) {"callee" = %f} -> (%element_type : !pdl.type)
      %subtree = pdl_interp.get_results of %inner : !pdl.range<value>
      %with_subtree = pdl_interp.create_range %mapped, %subtree : !pdl.range<value>, !pdl.range<value>
      pdl_interp.continue %with_subtree : !pdl.range<value>
    ^leaf:
      pdl_interp.are_equal %argument_types, %takes : !pdl.range<type> -> ^call, ^bad_arguments
    ^call:
      %call = pdl_interp.create_operation "func.call"(%arguments : !pdl.range<value>) {"callee" = %f} -> (%gives : !pdl.range<type>)
      %leaf = pdl_interp.get_results of %call : !pdl.range<value>
      %with_leaf = pdl_interp.create_range %mapped, %leaf : !pdl.range<value>, !pdl.range<value>
      pdl_interp.continue %with_leaf : !pdl.range<value>
    ^bad_arguments:
      %text = pdl_interp.create_attribute "the function takes ("
      %but = pdl_interp.create_attribute "), but is mapped over ("
      %end = pdl_interp.create_attribute ")"
      pdl_interp.apply_rewrite "error"(%text, %takes, %but, %argument_types, %end : !pdl.attribute, !pdl.range<type>, !pdl.attribute, !pdl.range<type>, !pdl.attribute)
      pdl_interp.finalize
    } -> ^pack

  ^pack:
    %mapped_types = pdl_interp.get_value_type of %elements : !pdl.range<type>
    %made_type = pdl_interp.apply_rewrite "tuple_type"(%mapped_types : !pdl.range<type>) : !pdl.type
    pdl_interp.are_equal %made_type, %result_type : !pdl.type -> ^replace, ^bad_result
  ^replace:
    %make = pdl_interp.create_operation "tuple.make"(%elements : !pdl.range<value>) -> (%made_type : !pdl.type)
    %made = pdl_interp.get_result 0 of %make
    pdl_interp.replace %map with (%made : !pdl.value)
    pdl_interp.finalize

  ^no_function:
    %unknown = pdl_interp.create_attribute "its callee names no function: "
    pdl_interp.apply_rewrite "error"(%unknown, %f : !pdl.attribute, !pdl.attribute)
    pdl_interp.finalize
  ^bad_structure:
    %needs = pdl_interp.create_attribute "its operands and result must be tuples of one length, but are "
    %and = pdl_interp.create_attribute " and "
    pdl_interp.apply_rewrite "error"(%needs, %tuple_types, %and, %result_type : !pdl.attribute, !pdl.range<type>, !pdl.attribute, !pdl.type)
    pdl_interp.finalize
  ^bad_result:
    %mapping = pdl_interp.create_attribute "mapping the function gives "
    %not = pdl_interp.create_attribute ", not "
    pdl_interp.apply_rewrite "error"(%mapping, %made_type, %not, %result_type : !pdl.attribute, !pdl.type, !pdl.attribute, !pdl.type)
    pdl_interp.finalize
  }
}
