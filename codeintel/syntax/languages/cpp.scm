; Read before c.scm.
(field_declaration
  type: (_)? @type
  declarator: [
    (function_declarator declarator: [(field_identifier) (operator_name)])
    (pointer_declarator declarator: (function_declarator declarator: [(field_identifier) (operator_name)]))
    (reference_declarator (function_declarator))
  ] @name) @declaration.method
(declaration
  declarator: [
    (function_declarator declarator: [(destructor_name) (operator_name) (qualified_identifier)])
    (reference_declarator (function_declarator))
  ] @name) @declaration.function
((function_definition
  !type
  declarator: (function_declarator
    declarator: (identifier) @owner
    parameters: (parameter_list . (parameter_declaration type: (type_identifier) @name @private !declarator) .))) @definition.function
  (#match? @owner "^[A-Z][A-Z0-9_]{3,}$"))
(function_declarator declarator: (_) @name parameters: (_) @parameters) @detail
(class_specifier name: (_) @name body: (_)) @definition.class
(class_specifier
  name: (_) @name
  (base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)) @detail
(struct_specifier
  name: (_) @name
  (base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)) @detail
(alias_declaration name: (_) @name type: (_) @base) @definition.type
(namespace_definition name: (_) @name) @definition.module
(namespace_alias_definition name: (_) @name (_) @value) @definition.module
(namespace_definition !name body: (_ (function_definition declarator: (_) @name @private))) @detail
(template_parameter_list [
  (type_parameter_declaration (type_identifier) @name)
  (variadic_type_parameter_declaration (type_identifier) @name)
  (optional_type_parameter_declaration name: (_) @name)
  (template_template_parameter_declaration (type_parameter_declaration (type_identifier) @name))
]) @generic

; Locals
(optional_parameter_declaration type: (_) @type declarator: (_) @local)
(for_range_loop type: (_) @type declarator: (_) @local right: (_) @each)
(type_parameter_declaration (type_identifier) @local)
(structured_binding_declarator (identifier) @local)
(lambda_capture_initializer left: (_) @local right: (_) @value)
(lambda_capture_initializer right: (_) @outer) @binder
(condition_clause (declaration declarator: (_) @local value: (_) @value))
(qualified_identifier !scope name: (identifier) @global)
; In `L() : K(1)`, K is a base or a field.
(field_initializer . (_) @applied)
; `Lock held(&mutex);` calls a constructor.
(declaration
  type: (_) @call
  declarator: (init_declarator declarator: (identifier) value: [(argument_list) (initializer_list)] @passed))
; So do `Lock held;`, `Lock{&mutex}` and `make_unique<Lock>(&mutex)`.
(compound_statement (declaration type: (_) @call declarator: (identifier) @passed))
(compound_literal_expression type: [(type_identifier) (qualified_identifier) (template_type)] @call value: (_) @passed)
((call_expression
  function: [
    (template_function name: (_) @_make arguments: (_ . (type_descriptor type: (_) @call)))
    (qualified_identifier name: (template_function name: (_) @_make arguments: (_ . (type_descriptor type: (_) @call))))
  ]
  arguments: (_) @passed)
  (#any-of? @_make "make_unique" "make_shared"))
; So does `Slice key(name);`, which reads as a prototype; and in `Slice key(trim(name));`, trim reads as a type.
(compound_statement
  (declaration type: (_) @call declarator: (function_declarator declarator: (identifier) parameters: (_) @passed)))
(compound_statement
  (declaration
    declarator: (function_declarator
      parameters: (parameter_list
        (parameter_declaration
          type: (_) @call
          declarator: [(abstract_function_declarator) (parenthesized_declarator)])))))
