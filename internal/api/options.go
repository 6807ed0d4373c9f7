package api

import (
	"cmp"
	"errors"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"gpserver/internal/model/gp"
	"gpserver/internal/table"
)

// setOptions fills a request's fields from query parameters and form fields.
func setOptions(request any, options url.Values) error {
	if len(options) == 0 {
		return nil
	}
	fields := fieldsOf(request)
	for _, name := range slices.Sorted(maps.Keys(options)) {
		field, known := fields[name]
		values := options[name]
		isList := known && field.Kind() == reflect.Slice
		if known && !field.IsZero() || len(values) > 1 && !isList {
			return errRepeated(name)
		}
		taken, err := setTableOption(request, name, strings.Join(values, ","))
		switch {
		case taken:
		case known:
			err = setField(field, name, values)
		default:
			err = unknownField(request, name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func errRepeated(name string) error {
	return gp.Errorf(gp.Invalid, "repeated_field", "%s is given twice; give it once", gp.Quote(name)).At(pointerTo(name))
}

func pointerTo(name string) string { return string(jsontext.Pointer("").AppendToken(name)) }

func setTableOption(request any, name, value string) (known bool, err error) {
	if with, ok := request.(hasRows); ok {
		return with.rows().Set(name, value)
	}
	return false, nil
}

func setField(field reflect.Value, name string, values []string) error {
	switch target := field.Addr().Interface().(type) {
	case *string:
		*target = values[0]
	case **string:
		*target = &values[0]
	case *[]string:
		*target = splitList(values)
	default:
		err := json.Unmarshal([]byte(withLeadingZero(values[0])), target)
		if known, ok := errors.AsType[*gp.Error](err); ok {
			return known.At(cmp.Or(known.Field, pointerTo(name)))
		}
		if err != nil {
			return gp.Errorf(gp.Invalid, "wrong_type", "%s must be %s, not %s", name, describeType(field.Type()), gp.Quote(values[0])).At("/" + name)
		}
	}
	return nil
}

// withLeadingZero writes .9 as 0.9, as JSON needs.
func withLeadingZero(value string) string {
	if strings.HasPrefix(value, ".") {
		return "0" + value
	}
	return value
}

// splitList splits values at the commas that are outside brackets, where a kernel has its own.
func splitList(values []string) (items []string) {
	for _, value := range values {
		depth, start := 0, 0
		for i, char := range value + "," {
			switch {
			case char == '(':
				depth++
			case char == ')':
				depth--
			case char == ',' && (depth == 0 || i == len(value)):
				items = append(items, strings.TrimSpace(value[start:i]))
				start = i + 1
			}
		}
	}
	return items
}

// fieldsOf returns the fields of a request by their JSON names.
func fieldsOf(request any) map[string]reflect.Value {
	value := reflect.ValueOf(request).Elem()
	fields := map[string]reflect.Value{}
	for _, field := range reflect.VisibleFields(value.Type()) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			fields[name] = value.FieldByIndex(field.Index)
		}
	}
	return fields
}

func unknownField(request any, name string) error {
	known := "it takes none"
	if names := slices.Sorted(maps.Keys(fieldsOf(request))); len(names) > 0 {
		known = "it takes " + strings.Join(names, ", ")
	}
	return gp.Errorf(gp.Invalid, "unknown_field", "this call has no field %s; %s", gp.Quote(name), known).At(pointerTo(name))
}

func describeType(t reflect.Type) string {
	if t == nil {
		return "of another type"
	}
	switch t.Kind() {
	case reflect.Pointer:
		return describeType(t.Elem())
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Float64:
		return "a finite number"
	case reflect.Int, reflect.Int64:
		return "a whole number"
	case reflect.Uint64:
		return "a whole number that is not negative"
	case reflect.Slice, reflect.Array:
		return "a list"
	default:
		if t == reflect.TypeFor[table.Noise]() {
			return "a number that is not negative, or a list of them"
		}
		return "an object"
	}
}
