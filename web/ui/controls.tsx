import type { JSX } from 'preact';
import { useId, useState } from 'preact/hooks';

interface ChoiceProps<T> {
  label: string;
  options: readonly T[];
  value: T;
  onChange(value: T): void;
  nameOf?(option: T): string;
  isLocked?: boolean;
}

export function Choice<T extends string>({
  label,
  options,
  value,
  onChange,
  nameOf = String,
  isLocked = false,
}: ChoiceProps<T>): JSX.Element {
  const name = useId();
  return (
    <fieldset class="choice" disabled={isLocked} aria-labelledby={name}>
      <span id={name}>{label}</span>
      <div>
        {options.map((option) => (
          <label key={option}>
            <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
            {nameOf(option)}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export function Switch({
  label,
  isOn,
  onChange,
}: {
  label: string;
  isOn: boolean;
  onChange(isOn: boolean): void;
}): JSX.Element {
  return (
    <button type="button" role="switch" aria-checked={isOn} onClick={() => onChange(!isOn)}>
      <span class="knob" />
      {label}
    </button>
  );
}

interface TextFieldProps {
  label: string;
  value: string;
  maxLength: number;
  placeholder?: string;
  onCommit(text: string): void;
}

/** A field whose text is committed by Enter or by leaving it. A change of `value` does not disturb the typing. */
export function TextField({ label, value, maxLength, placeholder, onCommit }: TextFieldProps): JSX.Element {
  const [draft, setDraft] = useState<string | null>(null);
  function commit(typed: string): void {
    if (typed !== value) onCommit(typed);
    setDraft(null);
  }
  return (
    <input
      type="text"
      aria-label={label}
      value={draft ?? value}
      maxLength={maxLength}
      placeholder={placeholder}
      spellcheck={false}
      autocomplete="off"
      onInput={({ currentTarget }) => setDraft(currentTarget.value)}
      onBlur={({ currentTarget }) => commit(currentTarget.value)}
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && commit(currentTarget.value)}
    />
  );
}
