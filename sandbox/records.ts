// Records as the API shows them. Only the fields that the sandbox's rules read are named; the rest pass through.
interface Open {
  [field: string]: unknown;
}

export interface Product extends Open {
  id: string;
  short_id: string;
  name: string;
  price: number;
  currency: string;
  type: string;
  status: string;
}

export interface Offer extends Open {
  id: string;
  product: string;
  name: string;
  price: number;
  currency: string;
  type: string;
  status: string;
  default: boolean;
  recurrence_period: number;
}

export interface Checkout extends Open {
  id: number;
  product: string;
}

export interface OrderBump extends Open {
  id: string;
  product: string;
  offer: Offer;
  position: number;
}

export interface Customer {
  id: number;
  name: string;
  email: string;
  phone: string;
}

export interface Order extends Open {
  id: string;
  refId: string;
  status: string;
  amount: string;
  fees: string;
  paymentMethod: string;
  product: Product;
  customer: Customer;
  subscription: string | null;
  createdAt: string;
  releaseDate: string | null;
}

export interface Subscription extends Open {
  id: string;
  status: string;
  customer: Customer;
  orders: string[];
  paid_payments_quantity: number;
}

export interface Dispute extends Open {
  id: string;
}

export interface Webhook extends Open {
  id: number;
  name: string;
  url: string;
  status: string;
  products: Product[];
  events: { id: number; name: string; custom_id: string }[];
  fields: { secret: string };
}

export interface Delivery extends Open {
  id: number;
}

export interface Withdrawal extends Open {
  id: number;
  status: string;
  amount: string;
}

export interface Invoice {
  id: number;
  kind: 'standalone' | 'sale';
  canceled: boolean;
}
